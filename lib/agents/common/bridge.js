// Written by gate install, and removed by gate uninstall.
// This file only carries events to the gate program, and its replies back.
import { spawn } from "node:child_process";
import process from "node:process";

const { hooks } = JSON.parse(String.raw`{}`);

/** Gives gate's reply, `{ block, ask, context, notice }`. Whatever goes wrong is no opinion. */
export function callGate(event, payload, signal) {
  return new Promise((resolve, reject) => {
    const [{ command, matcher, timeout }] = hooks[event];
    if (matcher && !new RegExp(matcher).test(payload.tool_name)) return resolve("{}");
    const stdio = ["pipe", "pipe", "ignore"];
    const child = spawn("/bin/sh", ["-c", command], { stdio, detached: true, env: process.env });
    function giveUp() {
      reject();
      try {
        process.kill(-child.pid);
      } catch { /* It has ended. */ }
    }
    const timer = setTimeout(giveUp, timeout * 1000);
    signal?.addEventListener("abort", giveUp);
    let output = "";
    child.on("error", reject).on("close", () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      resolve(output);
    });
    child.stdout.setEncoding("utf8").on("data", (text) => output += text);
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  }).then((output) => ({ ...JSON.parse(output) })).catch(() => ({}));
}
