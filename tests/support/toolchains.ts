import { exists } from "../../lib/system/files.ts";
import { ROOT, TOOLCHAINS } from "./tools.ts";

const SYSTEM_KEYS = "/etc/ssl/certs/java/cacerts";
const CERTIFICATES = ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"];

/** Lets a sandbox run what `deno task test:toolchains` installs, with downloads kept in `.cache`. */
export function useToolchains(box) {
  const downloads = `${ROOT}/.cache/downloads`;
  // conda-forge's Java does not know the machine's certificate authorities.
  const trust = exists(SYSTEM_KEYS) ? `-Djavax.net.ssl.trustStore=${SYSTEM_KEYS}` : "";
  Object.assign(box.env, {
    PATH: `${box.bin}:${TOOLCHAINS}/bin:/usr/bin:/bin`,
    CGO_ENABLED: "0",
    DOTNET_ROOT: `${TOOLCHAINS}/lib/dotnet`,
    GRADLE_USER_HOME: `${downloads}/gradle`,
    JAVA_HOME: `${TOOLCHAINS}/lib/jvm`,
    JAVA_TOOL_OPTIONS: `${trust} -Dmaven.repo.local=${downloads}/maven`,
    POETRY_KEYRING_ENABLED: "false",
    ...Object.fromEntries(
      CERTIFICATES.flatMap((name) => Deno.env.has(name) ? [[name, Deno.env.get(name)]] : []),
    ),
    ZIG_GLOBAL_CACHE_DIR: `${downloads}/zig`,
  });
}
