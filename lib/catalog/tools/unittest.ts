import { pypi } from "../ecosystems/pypi.ts";
import type { Tool } from "../types.ts";
import { firstTestIn } from "./_python.ts";

/** Python's own test runner, also as Django starts it. */
export const unittest: Tool = {
  commands: ["unittest", "python manage.py test", "python3 manage.py test", "manage.py test"],
  kind: "test",
  isFallback: true,
  detect: {
    in: pypi,
    check({ place }) {
      const test = firstTestIn(place);
      if (!test || test === ".") return undefined;
      const [, start] = test.match(/^(tests?)\//) ?? [];
      const plain = start ? `python3 -m unittest discover -s ${start}` : "python3 -m unittest";
      return {
        run: place.has("manage.py") ? "python3 manage.py test" : plain,
        source: "its test files",
      };
    },
  },
};
