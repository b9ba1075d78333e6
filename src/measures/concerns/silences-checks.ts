import { isAside, isCode } from "../../toolchains/file-kinds.js";
import { gainedBeyondFix, type Rule } from "./change.js";

const IN_CODE =
  /\b(?:es|ox)lint-disable|@ts-(?:ignore|nocheck|expect-error)|\b(?:biome|prettier)-ignore|\b(?:istanbul|[cv]8) ignore|# *(?:(?:ruff: |flake8: )?noqa|(?:type|pyright|ty|mypy): *ignore|pylint: *disable|nosec|pragma: no cover|fmt: (?:off|skip))|\/\/ *(?:nolint|lint:ignore|#nosec|NOSONAR)|#!?\[allow\(|@Suppress(?:Warnings)?\(/;
const IN_SETTINGS =
  /"(?:strict\w*|noImplicit\w+)": *false|\bignore_errors *= *true|\b(?:continue-on-error|allow_failure): *true|\|\| *(?:true|exit 0)\b|["']?: *["']off["']|--no-verify|--exit-zero/i;
const SETTINGS =
  /(^|\/)(package\.json|[tj]sconfig[^/]*\.json|biome\.jsonc?|\.?eslint[^/]*|pyproject\.toml|setup\.cfg|\.?mypy\.ini|tox\.ini|\.gitlab-ci\.yml)$|^\.github\/workflows\//;

/** Adds suppressions, or turns a check off. Tests are left alone, since they break rules on purpose. */
export const silencesChecks: Rule = (comparison) =>
  gainedBeyondFix(comparison, (line, { path, isTest }) => {
    if (SETTINGS.test(path)) return IN_SETTINGS.test(line) ? line : undefined;
    return isTest || !isCode(path) || isAside(path) ? undefined : IN_CODE.exec(line)?.[0].replace(/\($/, "");
  }).map((found) => `adds ${found}`);
