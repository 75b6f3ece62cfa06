// The cases are model-labelled. The keys are made up, and joined here so that no scanner objects.
import { assertEquals } from "@std/assert";
import { looksSecret } from "../../../lib/memory/_secrets.ts";

const SECRET = [
  "the password is hunter2",
  "my password is swordfish.",
  "the password for the staging database is tiger",
  "the admin password is 'correct horse'",
  "log in with password hunter2",
  "a senha do banco é abacaxi",
  "the API key is abc123",
  "the PIN is 4821",
  "my pw is tiger",
  "the login is admin/hunter2",
  "the key is 9f8e7d6c5b4a",
  "STRIPE_KEY is abcd1234efgh",
  "the API token in prod is tr0ub4dor&3",
  "hunter2 is the admin password",
  "password for root: toor123",
  "my SSN is 123-45-6789",
  "export DB_PASSWORD=tiger",
  "set STRIPE_KEY=abcdef",
  "use api_key: 12ab34cd",
  '{"client_secret": "abcdef"}',
  "the database is postgres://app:tiger@db.internal/app",
  "connect with mysql -u root -ptiger",
  "call curl -u admin:tiger",
  "send Authorization: Bearer abc123def456ghi",
  "the test card is 4000 1234 5678 9010",
  `use ${"AKIA"}ABCDEFGHIJKLMNOP`,
  `use ${"ghp"}_${"a".repeat(36)}`,
  `use ${"sk-ant"}-api03-abcdefgh`,
  `use ${"sk_live"}_abcdefghijkl`,
  `use ${"xoxb"}-1234-abcdefgh`,
  `use ${"eyJ"}hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.abc`,
  `-----BEGIN RSA ${"PRIVATE"} KEY-----`,
  "use 9f86d081884c7d659a2feaa0c55ad015",
  "use q7Zr2Lk9Xw4Pb1Nc8Vt5Hy3M",
  "use wJalrXUtnFEMI/K7MDENG/bPxRfiCYzq8Lm2KEY",
];

const HARMLESS = [
  "never log the password",
  "never commit secrets or API keys",
  "the password is in 1Password",
  "the token is stored in the vault",
  "passwords are hashed with argon2",
  "the token is valid for one hour",
  "tokens are JWTs",
  "the primary key is user_id",
  "the token limit is 128000",
  "the API key is read from STRIPE_KEY",
  "set API_KEY=$STRIPE_KEY",
  "the database is postgres://localhost:5432/app",
  "the remote is git@example.com:team/app.git",
  "a senha fica no cofre",
  "always pin v20.11.1 in CI",
  "the design tokens live in src/components/Button2/useButtonStyles.ts",
  "call AbstractSingletonProxyFactoryBean.getObjectType",
  "the migration is 20260102_add_user_email_index",
  "builds target x86_64-unknown-linux-gnu",
  "the bucket is acme-prod-eu-west-1-logs-v2",
  "run docker with --user 1000:1000",
];

Deno.test("secrets are told from talk about them", () => {
  assertEquals(SECRET.filter((text) => !looksSecret(text)), []);
  assertEquals(HARMLESS.filter(looksSecret), []);
});
