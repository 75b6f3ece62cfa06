// Git's rules for turning a push's arguments and config into updates. The remote is not asked.
import { parseOptions } from "../../text/parse_options.ts";
import { isKnown, UNKNOWN } from "../words.ts";
import type { GitCall } from "./git_call.ts";
import { refsUnder, type Repository, setting, settings } from "./repository.ts";

export interface RefUpdate {
  /** The full name on the remote. It can hold `UNKNOWN`. */
  ref: string;
  /** The local branch that it comes from, if it does. */
  source?: string;
  deleted?: boolean;
  /** Forced without a lease. */
  forced?: boolean;
}

export interface Push {
  /** Its name, or the URL as given when no remote has that. */
  remote: string;
  updates: RefUpdate[];
  setsUpstream: boolean;
}

export const HEADS = "refs/heads/";

const VALUED = "-o --push-option --repo --receive-pack --exec --recurse-submodules -P --prefix";
/** Git accepts any unambiguous start of an option's name. */
const SWITCHES = ["all", "branches", "delete", "dry-run", "force", "mirror", "prune", "tags"];

/** The arguments after `push`, or undefined for any other git command. */
export function pushArguments({ name, rest }: GitCall): string[] | undefined {
  if (name === "push") return rest;
  const [action, remote, target] = name === "subtree" ? parseOptions(rest, VALUED).operands : [];
  if (action !== "push" || !target) return undefined;
  return [remote, target.includes(":") ? target : target.replace(/^\+?/, `$&${UNKNOWN}:`)];
}

/** What a push would update. Undefined when it would send nothing to another repository. */
export function planPush(args: string[], repository: Repository): Push | undefined {
  const { given, operands: [named, ...refspecs], has, value } = parseOptions(args, VALUED);
  function isOn(name: string, short?: string): boolean {
    const last = given.findLast((option) => {
      const word = option.name.replace(/^--(no-)?/, "");
      const meant = SWITCHES.filter((candidate) => candidate.startsWith(word));
      return option.name === short || meant.length === 1 && meant[0] === name;
    });
    return last !== undefined && !last.name.startsWith("--no-");
  }
  const remote = remoteNamed(named ?? value("--repo"), repository);
  if (isOn("dry-run", "-n") || has("-h", "--help") || remote === ".") return undefined;

  const mirror = isOn("mirror") ||
    /^(true|yes|on|1)$/i.test(setting(repository, `remote.${remote}.mirror`) ?? "");
  const deletes = isOn("delete", "-d");
  const specs = refspecs.flatMap((spec, index) => {
    if (refspecs[index - 1] === "tag") return `${deletes ? ":" : ""}refs/tags/${spec}`;
    return spec === "tag" ? [] : deletes ? `:${spec}` : mapped(spec, remote, repository);
  });
  if (isOn("all") || isOn("branches")) specs.push(`${HEADS}*`);
  if (isOn("tags")) specs.push("refs/tags/*");
  if (mirror) specs.push(`+${HEADS}*`);
  // An unknown word in the place of the remote may hold refspecs as well.
  if (!specs.length) specs.push(...isKnown(remote) ? defaultSpecs(remote, repository) : [UNKNOWN]);

  const excluded = specs.filter((spec) => spec[0] === "^").map((spec) => spec.slice(1));
  const [force, prune] = [isOn("force", "-f"), mirror || isOn("prune")];
  const updates = specs.filter((spec) => spec[0] !== "^").flatMap((spec) =>
    updatesOf(spec.replace(/^\+/, ""), remote, repository, prune)
      .map((update) => ({ ...update, forced: force || spec[0] === "+" }))
  ).filter(({ ref }) => !excluded.some((pattern) => translate(ref, pattern, ref)));
  return { remote, updates, setsUpstream: has("-u", "--set-upstream") };
}

function remoteNamed(word: string | undefined, repository: Repository): string {
  const urls = [...repository.config].flatMap(([key, values]) => {
    const name = key.match(/^remote\.(.+)\.(push)?url$/)?.[1];
    return name ? values.map((url) => ({ name, url })) : [];
  });
  if (word !== undefined) {
    const byName = urls.some(({ name }) => name === word);
    return !byName && urls.find(({ url }) => url === word)?.name || word;
  }
  return setting(repository, `branch.${repository.head}.pushRemote`) ??
    setting(repository, "remote.pushDefault") ??
    setting(repository, `branch.${repository.head}.remote`) ??
    (urls.length === 1 ? urls[0].name : "origin");
}

function defaultSpecs(remote: string, repository: Repository): string[] {
  const configured = settings(repository, `remote.${remote}.push`);
  if (configured.length) return configured;
  const { head } = repository;
  const mode = setting(repository, "push.default");
  if (mode === "matching") return [":"];
  if (mode === "nothing" || !head) return [];
  return [`${HEADS}${head}:${upstreamTarget(head, repository) ?? HEADS + head}`];
}

function upstreamTarget(branch: string, repository: Repository): string | undefined {
  const followsUpstream = /^(upstream|tracking)$/.test(setting(repository, "push.default") ?? "");
  return followsUpstream ? setting(repository, `branch.${branch}.merge`) : undefined;
}

/** A bare branch name goes where the config sends it. */
function mapped(spec: string, remote: string, repository: Repository): string {
  const ref = localRef(spec, repository);
  if (!ref?.startsWith(HEADS)) return spec;
  for (const configured of settings(repository, `remote.${remote}.push`)) {
    const [, force, from, to] = configured.match(/^(\+?)(.*):(.+)$/) ?? [];
    const target = to && translate(ref, from, to);
    if (target) return `${force}${ref}:${target}`;
  }
  return `${ref}:${upstreamTarget(ref.slice(HEADS.length), repository) ?? ref}`;
}

function updatesOf(spec: string, remote: string, repository: Repository, prune: boolean) {
  const onRemote = () => refsUnder(repository, `refs/remotes/${remote}/`).map((n) => HEADS + n);
  if (spec === ":") return onRemote().filter((ref) => repository.refs.has(ref)).map(same);
  const colon = spec.lastIndexOf(":");
  const [from, to] = colon < 0 ? [spec] : [spec.slice(0, colon), spec.slice(colon + 1)];
  if (from.includes("*")) {
    const updates = refsUnder(repository, "").flatMap((name): RefUpdate[] => {
      const ref = translate(name, from, to ?? from);
      return ref ? [{ ...same(name), ref }] : [];
    });
    const pruned = (prune ? onRemote() : []).filter((ref) => {
      const local = translate(ref, to ?? from, from);
      return local && !repository.refs.has(local);
    });
    return [...updates, ...pruned.map((ref) => ({ ref, deleted: true }))];
  }

  const isHead = from === "HEAD" || from === "@";
  const source = isHead ? repository.head && HEADS + repository.head : localRef(from, repository);
  if (to === undefined) return source === "" ? [] : [same(source ?? fullName(from, HEADS))];
  const isTag = (from ? source : localRef(to, repository))?.startsWith("refs/tags/") &&
    !repository.refs.has(`refs/remotes/${remote}/${to}`);
  const ref = fullName(to, isTag ? "refs/tags/" : HEADS);
  return [{ ...same(source ?? ""), ref, deleted: !from }];
}

function same(ref: string): RefUpdate {
  return { ref, source: ref.startsWith(HEADS) ? ref.slice(HEADS.length) : undefined };
}

function localRef(name: string, { refs }: Repository): string | undefined {
  return [name, `refs/${name}`, HEADS + name, `refs/tags/${name}`, `refs/remotes/${name}`]
    .find((ref) => refs.has(ref));
}

function fullName(name: string, prefix: string): string {
  if (name.startsWith("refs/")) return name;
  return /^(heads|tags)\//.test(name) ? `refs/${name}` : prefix + name;
}

/** Carries `ref` from one side of a refspec to the other, if it matches. */
function translate(ref: string, from: string, to: string): string | undefined {
  const [start, end] = from.split("*");
  if (end === undefined) return ref === from ? to : undefined;
  if (ref.length < from.length - 1 || !ref.startsWith(start) || !ref.endsWith(end)) {
    return undefined;
  }
  return to.replace("*", () => ref.slice(start.length, ref.length - end.length));
}
