import { transform } from "sucrase";
import { messageOf } from "../../system/user_error.ts";

export interface Compiled {
  code: string;
  imports: string[];
}

// sucrase leaves `import.meta` alone, but it does rewrite the uses of an imported name, and only
// in code. So `import.meta` poses as one, and is put back wherever it stayed: in strings.
const META = "__importMeta";
const META_MODULE = "gate:meta";
const DYNAMIC_IMPORT = /Promise\.resolve\(\)\.then\(\(\) => _interopRequireWildcard\d*\(require\(/g;
/** A function whose prototype was replaced, as `unified` is, has no `call` method. */
const CALL_OF_IMPORT = /(?<![.\w$])(_\w+\.[\w$]+)\.call\(void 0, /g;

/**
 * Code that calls `__link` for each static import and `__import` for a dynamic one, and uses
 * `__call`, `__namespace` and `__meta`. Imports that supply only types are dropped.
 */
export function toCommonJs(file: string, source: string): Compiled {
  const posing = source.replace(/^#!.*/, "").replace(/\bimport\.meta\b/g, META);
  const imports: string[] = [];
  const code = compile(file, `import { ${META} } from "${META_MODULE}";${posing}`)
    .replace(new RegExp(`(?<!_gatemeta\\.)${META}`, "g"), "import.meta")
    .replace(`require('${META_MODULE}')`, `{ ${META}: __meta }`)
    .replace(CALL_OF_IMPORT, "__call($1, ")
    // A CommonJS module is its own default export, also for `export { default } from`.
    .replace("() => obj[importedName]", "() => __namespace(obj)[importedName]")
    .replace(DYNAMIC_IMPORT, "Promise.resolve(Promise.resolve(__import(")
    .replace(/\brequire\('([^'\n]+)'\)/g, (call, specifier: string) => {
      if (source.includes(call)) return call;
      imports.push(specifier);
      return `__link('${specifier}')`;
    });
  return { code, imports };
}

function compile(file: string, source: string): string {
  const typeScript = /\.[cm]?tsx?$/.test(file) ? ["typescript" as const] : [];
  const jsx = file.endsWith("x") ? ["jsx" as const] : [];
  try {
    const transforms = [...typeScript, ...jsx, "imports" as const];
    return transform(source, { transforms, disableESTransforms: true }).code;
  } catch (error) {
    throw new Error(`${file} does not compile: ${messageOf(error)}`);
  }
}
