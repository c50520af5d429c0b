import { sdk } from "@pepr/sdk";
import { expect, test } from "vitest";

const digest = `sha256:${"a".repeat(64)}`;

test.each([
  ["nginx", "docker.io", "library/nginx", "latest", undefined],
  ["nginx:1.27", "docker.io", "library/nginx", "1.27", undefined],
  ["team/app", "docker.io", "team/app", "latest", undefined],
  ["docker.io/nginx", "docker.io", "library/nginx", "latest", undefined],
  ["index.docker.io/nginx", "docker.io", "library/nginx", "latest", undefined],
  ["example.com", "docker.io", "library/example.com", "latest", undefined],
  ["example.com:5000", "docker.io", "library/example.com", "5000", undefined],
  ["localhost/app", "localhost", "app", "latest", undefined],
  ["Registry/app", "Registry", "app", "latest", undefined],
  ["registry:5000/a/b__c/d--e:_V1.x", "registry:5000", "a/b__c/d--e", "_V1.x", undefined],
  ["[::1]:5000/app", "[::1]:5000", "app", "latest", undefined],
  [`example.com/app@${digest}`, "example.com", "app", undefined, digest],
  [`example.com/app:1@${digest}`, "example.com", "app", "1", digest],
])("%s", (reference, registry, repository, tag, digest) => {
  expect(sdk.image(reference)).toEqual({ registry, repository, tag, digest });
});

test.each([
  [undefined, "not text"],
  ["", "its repository"],
  ["Nginx", "its repository"],
  [" nginx", "its repository"],
  ["nginx\n", "its repository"],
  ["example.com/a/../b", "its repository"],
  ["example.com/app/", "its repository"],
  [`example.com/${"a".repeat(256)}`, "more than 255"],
  ["https://example.com/app", "its registry"],
  ["example.com#.other.com/app", "its registry"],
  ["example.com@other.com/app", "its digest"],
  ["nginx:", "its tag"],
  ["nginx:-1", "its tag"],
  ["nginx@sha256:abc", "its digest"],
  [`nginx@md5:${"a".repeat(32)}`, "its digest"],
  ["a".repeat(64), "ID"],
  [digest, "ID"],
  ["sha256:abc1", "ID"],
  ["a".repeat(1e6), "more than 1000"],
])("refusal %#", (reference, reason) => {
  expect(() => sdk.image(reference)).toThrow(reason);
});
