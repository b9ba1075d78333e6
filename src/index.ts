export type { AnalysisOptions } from "./analysis/analyse.js";
export { analyseArena } from "./analysis/arena/analyse-arena.js";
export type { ArenaFindings, ArenaGap, ArenaRating } from "./analysis/arena/findings.js";
export type { GateFindings } from "./analysis/decision/gate.js";
export type { PriorScore } from "./analysis/decision/prior.js";
export type { Recommendation } from "./analysis/decision/recommend.js";
export type { ReviewFindings } from "./analysis/merge/review-findings.js";
export type { RepositoryFindings } from "./analysis/repositories.js";
export type { HistoryPoint } from "./analysis/updates/history.js";
export { type AblateOptions, ablate } from "./app/ablate.js";
export { type ArenaOptions, arena } from "./app/arena.js";
export { type Audit, type AuditOptions, audit } from "./app/audit.js";
export { type CiOptions, type CiResult, ci } from "./app/ci.js";
export { type CleanOptions, clean } from "./app/clean.js";
export { type CompareOptions, type Comparison, compare } from "./app/compare.js";
export { type DemoOptions, type DemoResult, demo } from "./app/demo.js";
export { doctor } from "./app/doctor.js";
export { type Exchanged, type ExportOptions, exportTo } from "./app/export.js";
export { type GateOptions, gate } from "./app/gate.js";
export { type CollectOptions, collect, type HandoutOptions, handout } from "./app/handout.js";
export { type ImportOptions, importFrom } from "./app/import.js";
export { type InitOptions, init } from "./app/init.js";
export { type JudgeOptions, type JudgeResult, judge } from "./app/judge.js";
export { type LiveOptions, live } from "./app/live.js";
export { mine } from "./app/mine.js";
export { type Plan, type PlanOptions, plan } from "./app/plan.js";
export { type PricesOptions, prices } from "./app/prices.js";
export { type RegradeOptions, regrade } from "./app/regrade.js";
export { report } from "./app/report.js";
export { type BuildOptions, type BuiltRequests, buildRequests } from "./app/requests/build.js";
export { type CheckOptions, checkRequest } from "./app/requests/check.js";
export { type ProfileOptions, profileRequests, type RequestProfile } from "./app/requests/profile.js";
export { type SplitOptions, type SplitRequests, splitRequests } from "./app/requests/split.js";
export { type SpotChecked, type SpotCheckOptions, spotCheck } from "./app/requests/spot-check.js";
export {
  type BundleResult,
  bundleReviews,
  importReviews,
  type ReviewOptions,
  type ReviewResult,
  review,
} from "./app/review.js";
export { type RunOptions, run } from "./app/run.js";
export { type SimulateOptions, simulate } from "./app/simulate.js";
export {
  dropTasks,
  type EditTaskOptions,
  editTask,
  listTasks,
  showTask,
  type TaskDetails,
  type TaskList,
} from "./app/tasks.js";
export { type UpdateOptions, update } from "./app/update/update.js";
export { type WorkerOptions, type WorkerResult, worker } from "./app/worker.js";
export type { Approve, Proposal } from "./domain/approval.js";
export type { Concern } from "./domain/concern.js";
export { InputError, MergerateError } from "./domain/errors.js";
export type { Event } from "./domain/events.js";
export type { Family, Field, Fields } from "./domain/family.js";
export type { Observation, ResultSystem, Results, ResultTask } from "./domain/results.js";
export type { Task } from "./domain/task.js";
export type { Vote } from "./domain/votes.js";
export type { HandedOut } from "./exchange/handout/hand-out.js";
export { type ReadResults, readResults } from "./exchange/read-results.js";
export type { Notice } from "./formats/notice.js";
export type { ColumnRole, ReadOptions } from "./formats/results/reader.js";
export { readVotes, type VoteOptions } from "./formats/votes/read-votes.js";
export type { LiveAuthor, LiveFindings, LivePullRequest } from "./live/findings.js";
export type { MineOptions } from "./mining/mine-member.js";
export type { MineResult, RejectedCommit, TaskSummary } from "./mining/summary.js";
export type { CommonOptions } from "./project/context.js";
export type { Ablation } from "./report/ablation.js";
export type { DoctorResult } from "./report/doctor.js";
export { analyse, type ExperimentFindings, type Findings, type Report } from "./report/findings.js";
export type { InitResult } from "./report/init.js";
export type { ReportOptions } from "./report/on-project.js";
export type { PriceList } from "./report/prices.js";
export type { Update } from "./report/update.js";
export type { Questions } from "./running/terms.js";
export type { Simulation } from "./trials/simulation.js";
export type { FinishedTrial, RunResult } from "./trials/summary.js";
export type { Cleaned } from "./workspace/cache/entries.js";
