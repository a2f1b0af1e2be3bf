import { resolve } from "node:path";
import { expect, test } from "vitest";
import { formatJournalLocation, resolveJournalLocation } from "./location";

test.each([
  ["a.db", resolve("/base/a.db")],
  ["backup-10:30.db", resolve("/base/backup-10:30.db")],
  ["file:///data/a%20b.db", "/data/a b.db"],
  ["postgresql://user:p%2F@host/db?user=a@b", "postgresql://user:p%2F@host/db?user=a@b"],
  ["postgres:///db?host=/run/postgresql", "postgres:///db?host=/run/postgresql"],
])("resolves %s", (location, expectedLocation) => {
  expect(resolveJournalLocation(location, "/base")).toBe(expectedLocation);
});

test.each([
  "",
  "sqlite://a.db",
  "sqlite:a.db",
  "mysql://user:hunter2@host/db",
  "jdbc:postgresql://host/db?password=hunter2",
  "postgres:/user:hunter2@host/db",
  "postgres://user:12/hunter2@host/db",
  "postgres://user:a@hunter2#b@host/db",
  "postgres://user:a@hunter2?b@host/db",
  "file://a.db",
  "file:a.db",
  "file:///a.db?mode=ro",
])("rejects %j without quoting a password", (location) => {
  expect(() => resolveJournalLocation(location)).toThrow(
    expect.objectContaining({
      outcome: "invalid",
      problems: [
        expect.objectContaining({
          code: "bad-journal-location",
          message: expect.not.stringContaining("hunter2"),
        }),
      ],
    }),
  );
});

test("formats a URL without its password", () => {
  expect(formatJournalLocation("postgres://user:a@b:c@host:5432/db?password=d")).toBe(
    "postgres://user@host:5432/db",
  );
  expect(formatJournalLocation("postgres://user@host:5432/db")).toBe(
    "postgres://user@host:5432/db",
  );
});
