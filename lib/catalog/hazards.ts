// The signs that a check reaches beyond the checkout: in its commands, or in its tests' code.
import type { Hazard, Tool } from "./types.ts";

export const HAZARDS: Hazard[] = [
  "starts containers",
  "deploys or uses a cloud account",
  "drives a browser against a running app",
  "uses the development database",
];

const commandsOf = (text: string) => text.trim().split(/\s*[,\n]\s*/);
const withEach = (programs: string, verbs: string) =>
  commandsOf(programs).flatMap((program) => commandsOf(verbs).map((verb) => `${program} ${verb}`));

export const hazardousTools: Tool[] = [
  {
    effect: "starts containers",
    unless: ["--version"],
    commands: commandsOf(`
      docker, docker-compose, podman, podman-compose, nerdctl, finch, devcontainer, act, dagger
      earthly, kind, k3d, minikube, vagrant, localstack, supabase, sail, ddev, lando, wp-env
      tilt, skaffold, molecule, kitchen, cross, firebase emulators:exec`),
  },
  {
    effect: "deploys or uses a cloud account",
    unless: ["--version"],
    commands: [
      ...commandsOf(`
        aws, gcloud, gsutil, az, doctl, kubectl, eksctl, pulumi, cdk, sam, serverless, sls, sst
        vercel, netlify, fly, flyctl, heroku, railway, ansible-playbook, packer build, ssh, scp
        git push, gh release, goreleaser release, semantic-release, twine upload, gem push`),
      ...withEach("terraform, tofu, terragrunt", "apply, destroy, plan, import, test, run-all"),
      ...withEach("helm", "install, upgrade, uninstall, test"),
      ...withEach("wrangler, firebase, npm, pnpm, yarn, cargo, poetry, uv", "deploy, publish"),
    ],
  },
  {
    effect: "drives a browser against a running app",
    kind: "test",
    settings: [{ file: /^playwright\.config\.\w+$/ }],
    commands: commandsOf(`
      playwright test, cypress run, wdio, nightwatch, testcafe, protractor, codeceptjs, ng e2e
      start-server-and-test, start-test, php artisan dusk`),
  },
  {
    effect: "uses the development database",
    commands: [
      ...commandsOf(`
        psql, mysql, mongosh, redis-cli, dropdb, dbmate, goose, alembic upgrade, alembic downgrade
        prisma migrate, prisma db, drizzle-kit push, drizzle-kit migrate, sqlx database`),
      ...withEach("knex", "migrate:latest, migrate:rollback, seed:run"),
      ...withEach("sequelize, sequelize-cli", "db:migrate, db:drop, db:seed:all"),
      ...withEach("rails, rake", "db:reset, db:drop, db:migrate, db:setup, db:seed"),
      ...withEach("python manage.py, python3 manage.py, manage.py", "migrate, flush, loaddata"),
      ...withEach("php artisan", "migrate, migrate:fresh, db:wipe"),
    ],
  },
];

/** With this variable, the tests of a Terraform provider make real resources. */
export const HAZARD_VARIABLES: Record<string, Hazard> = {
  TF_ACC: "deploys or uses a cloud account",
};

/** A line of test code that holds one of `words`, and matches `line`. */
export interface CodeSign {
  hazard: Hazard;
  words: string[];
  line: RegExp;
}

/** A line that loads a library: `import a`, `from a`, `require("a")`, or a line in Go's block. */
const LOADS = /^\s*(import|from|use|using|\} from)\b|\brequire\b|^\s*(\w+ )?"[\w.-]+\.\w+\/\S+"$/;

export const CODE_SIGNS: CodeSign[] = [
  { hazard: "deploys or uses a cloud account", words: ["gruntwork-io/terratest"], line: LOADS },
  {
    hazard: "starts containers",
    words: commandsOf(`
      testcontainers, Testcontainers, dockertest, dktest, gnomock, pytest_docker, python_on_whales
      dockerode`),
    line: LOADS,
  },
  {
    hazard: "starts containers",
    words: ["docker", "podman"],
    // As in `subprocess.run(["docker", "compose", "up"])`, and pytest-docker's fixture.
    line:
      /(exec|spawn|run|call|system|Popen|Command|\$)\w*[(`].*\b(docker|podman)\W+(compose|run|start|up)\b|\bdocker_services\b|\bdocker\.from_env\(/,
  },
  {
    hazard: "drives a browser against a running app",
    words: ["playwright.sync_api", "playwright.async_api", "selenium"],
    line: LOADS,
  },
];

/** Counts only where the environment names a database, and nothing shows a separate one for tests. */
export const DATABASE_SIGN: CodeSign = {
  hazard: "uses the development database",
  words: commandsOf(`
    deleteMany, delete_many, dropDatabase, drop_all, create_all, TRUNCATE, truncate, DROP TABLE
    DELETE FROM, delete from, INSERT INTO, insert into, flushall, flushdb, .sync(, .commit(, delete(
    prisma., DATABASE_URL, mongoose.connect, .migrate., .destroy(, synchronize(`),
  // The call must be real, and `delete(` one of a table: `delete(User)`, not `client.delete("/a")`.
  line:
    /^(?!.*([mM]ock|expect\(|\.fn\(|spyOn|\bdelete\((?![A-Z]\w*\)|\w+Table|\w+s\))|\btruncate\(\S))/,
};
export const DATABASE_VARIABLE =
  /^(\w+_)?(DATABASE_UR[LI]|DB_(UR[LI]|NAME|DATABASE)|POSTGRES(_DB|_URL)|PGDATABASE|MONGO\w*_UR[LI]|MYSQL_DATABASE)$/;
export const TEST_DATABASE_SIGN: Omit<CodeSign, "hazard"> = {
  words: commandsOf(`
    :memory:, sqlite://, memory-server, pg-mem, pglite, TEST_DATABASE, TEST_DB, test_db, _test", _test'
    -test", -test', pytest-django, pytest.mark.django_db, django.test, rails_helper, RefreshDatabase`),
  line: /url|uri|database|db|sqlite|memory|pg|django|rails/i,
};

/** Matches the path of a test that is not among the quick ones, and a script that runs those. */
export const SLOW_SUITE =
  /(?<![a-z])(e2e|integration|acceptance|functional|system|smoke)|IT\.(java|kt)$/i;

/** Matches a file that sets a suite up from outside its tests' folder. */
export const SETS_UP =
  /(^|\/)[\w.-]*(global|jest|vitest|test)[\w.-]*(setup|teardown)[\w.-]*$|(^|\/)setup.?tests/i;

/** Matches, in a manifest, a library with which tests may use a server, a container or a browser. */
export const SERVICE_LIBRARIES = new RegExp(
  `(?<![\\w./-])(${
    commandsOf(`
      pg, postgres, mysql2?, mongodb, mongoose, (io)?redis, @prisma/client, knex, typeorm, sequelize
      drizzle-orm, psycopg[\\w-]*, asyncpg, pymongo, pymysql, sqlalchemy, sqlmodel, pytest-django
      @?testcontainers[\\w/-]*, dockerode, pytest-docker[\\w-]*, puppeteer, selenium[\\w-]*
      @vitest/browser[\\w-]*, pytest-playwright, karma, rails, sqlx, diesel, ecto_sql
      github.com/(lib/pq|jackc/pgx|go-sql-driver|testcontainers|ory/dockertest)`).join("|")
  })(?![\\w-])`,
  "i",
);
