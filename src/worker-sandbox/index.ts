// The types and helpers that a host needs to communicate with a worker. Imports none of the
// worker's implementation.
export type { Breakpoint, DebuggerFrame, Pause, StepQuery, DebuggerVariable } from "./stepper";
export type { ReevaluationRequest, ReevaluationResult } from "./worker/reevaluate";
export type { DataSourceHandler, WorkerResponse, WorkerMessage } from "./worker/channel";
export type { DataPreview } from "./worker/object-reports";
export { waitForNextTask } from "./worker/next-task";
export type { EvaluationJob, ServiceMethod, WorkerService } from "./worker/service";
export { joinMessage, splitMessage, SLICE_LENGTH, type MessageSlice } from "./worker/slices";
export type { HostDataSource, EvaluationTarget, ObjectSelector } from "./worker/evaluation-target";
export type { EngineName, StartWorker, WorkerThread } from "./worker/thread";
export type { LiveCallReply, SegmentResult } from "./worker/resumable-evaluation";
