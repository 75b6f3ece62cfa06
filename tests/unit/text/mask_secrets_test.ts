// The cases are model-labelled. The keys are made up, and joined here so that no scanner objects.
import { assert, assertEquals, assertNotEquals } from "@std/assert";
import * as fc from "fast-check";
import { simpleCommands } from "../../../lib/shell/simple_commands.ts";
import { maskSecrets } from "../../../lib/text/mask_secrets.ts";

const RANDOM = "a1B2c3".repeat(6);
const KEYS = [
  `${"ghp"}_${RANDOM}`,
  `${"github_pat"}_11A_${RANDOM}`,
  `${"glpat"}-${RANDOM}`,
  `${"sk-ant"}-api03-${RANDOM}`,
  `${"sk"}-${RANDOM}`,
  `${"sk_live"}_${RANDOM}`,
  `${"xoxb"}-1234-${RANDOM}`,
  `${"npm"}_${RANDOM}`,
  `${"AKIA"}ABCDEFGHIJKLMNOP`,
  `${"AIza"}${RANDOM.slice(1)}`,
  `${"eyJ"}hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${RANDOM}`,
];

/** The secret stands between « and ». */
const PLACED = [
  "psql postgres://app:«tiger»@db.internal/app",
  "redis-cli -u redis://:«tiger»@cache",
  "PGPASSWORD=«tiger» psql",
  "export DB_PASS='«correct horse»'; npm test",
  "AWS_SECRET_ACCESS_KEY=«wJalrXUtnFEMI/K7MDENG+bPxRfiCY» aws s3 ls",
  "docker run -e API_KEY=«abc123» app",
  "deploy --password=«tiger» --env=prod",
  "deploy --api-key «4f9a0b7c2d1e8f36»",
  'curl -H "Authorization: Bearer «abc123def456ghi»" host',
  'curl -H "Authorization: Basic «dXNlcjp0aWdlcg==»" host',
  'curl -H "X-Api-Key: «4f9a0b7c2d1e8f36»" host',
  "curl 'host/v1?page=2&access_token=«4f9a0b7c2d1e8f36»&q=a'",
  "curl -s -u admin:«tiger» host",
  "mysql -u root -p«tiger» app",
  `echo '{"clientSecret": "«4f9a0b7c2d1e8f36»"}'`,
  `echo '-----BEGIN RSA ${"PRIVATE"} KEY-----\n«MIIEow+/\nAbCd==\n»-----END RSA PRIVATE KEY-----'`,
];

const ORDINARY = [
  "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
  "id: 123e4567-e89b-12d3-a456-426614174000",
  "integrity sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8XYXysP+DGNKHfuwvY7kxvUdBeoGlODJ6+SfaPg==",
  "TOKEN_TYPE=bearer MAX_TOKENS=4096 TOKEN_TTL=3600s USE_AUTH=true SORT_KEY=createdAt",
  "API_KEY=$STRIPE_KEY PASSWORD=${PASSWORD} SECRET=$(cat secret) PWD=/home/me",
  "SSH_KEY=~/.ssh/id_ed25519 TOKEN_URL=https://example.invalid/oauth2/token",
  "const token = generateToken2FAChallenge(user); password: string;",
  "expected { password: 'wrong', token: undefined }",
  'cacheKey: "9fceb02d0ae598e95dc970b7", key: "9fceb02d0ae598e95dc970b7"',
  "src/auth/token.test.ts:12:5 passed: 12, tokens: 1200000000000",
  "src/token.ts:1234:56789012345: error",
  "at http://localhost:3000/@vite/client and git@example.invalid:team/app.git",
  "task-0123456789abcdef0123456789abcdef sk-folding-cube-animation npm_config_user_agent",
  "Bearer authentication is required; mkdir -p mysql-data",
];

Deno.test("keys are masked by their shape, and other secrets by their place", () => {
  const marked = [...KEYS.map((key) => `401 for "«${key}»".`), ...PLACED];
  assertEquals(
    marked.map((text) => maskSecrets(text.replace(/[«»]/g, "")).replace(/MASKED-\w{3}/, "…")),
    marked.map((text) => text.replace(/«.*»/s, "…")),
  );
});

Deno.test("ordinary output is left as it is", () => {
  assertEquals(ORDINARY.map(maskSecrets), ORDINARY);
});

Deno.test("two secrets get two masks", () => {
  assertNotEquals(maskSecrets(KEYS[0]), maskSecrets(KEYS[1]));
});

Deno.test("a masked command has the words that it had", () => {
  const shape = (text) => simpleCommands(text).commands.map(({ args }) => args.length);
  const commands = PLACED.map((text) => text.replace(/[«»]/g, ""));
  assertEquals(commands.map(maskSecrets).map(shape), commands.map(shape));
});

Deno.test("no key survives among other text, and masking twice changes nothing", () => {
  const lines = [...KEYS, ...PLACED.map((text) => text.replace(/[«»]/g, "")), ...ORDINARY];
  const piece = fc.tuple(fc.constantFrom(...lines), fc.constantFrom(" ", "\n", "; ", '"', "="));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const masked = maskSecrets(pieces.flat().join(""));
      assertEquals(maskSecrets(masked), masked);
      assert(!masked.includes(RANDOM.slice(1)));
    }),
    { seed: 1, numRuns: 500 },
  );
});
