import { listFolder } from "../../lib/system/files.ts";

/** Serves a folder's files on loopback, and its tarballs as the npm registry of the sandbox. */
export async function startRegistry(box, folder) {
  const manifests = new Map();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = decodeURIComponent(new URL(request.url).pathname.slice(1));
    const manifest = manifests.get(path);
    if (manifest) {
      const { name, version } = manifest;
      return Response.json({
        name,
        "dist-tags": { latest: version },
        versions: { [version]: manifest },
      });
    }
    // npm asks for `@scope/name/-/name-1.0.0.tgz`, and packs it as `scope-name-1.0.0.tgz`.
    const file = path.replace(
      /^(?:@([^/]+\/))?[^/]+\/-\//,
      (_, scope = "") => scope.replace("/", "-"),
    );
    return await Deno.readFile(`${folder}/${file}`)
      .then((bytes) => new Response(bytes), () => new Response("{}", { status: 404 }));
  });
  const url = `http://127.0.0.1:${server.addr.port}`;
  for (const { name } of listFolder(folder).filter(({ name }) => name.endsWith(".tgz"))) {
    const manifest = JSON.parse(await box.sh(`tar -xzOf '${folder}/${name}' package/package.json`));
    const digest = await crypto.subtle.digest("SHA-512", await Deno.readFile(`${folder}/${name}`));
    const dist = {
      tarball: `${url}/${name}`,
      integrity: `sha512-${new Uint8Array(digest).toBase64()}`,
    };
    manifests.set(manifest.name, { ...manifest, dist });
  }
  box.write({ "../home/.npmrc": `registry=${url}\naudit=false\n` });
  return { url, [Symbol.asyncDispose]: () => server.shutdown() };
}
