#!/usr/bin/env node
import { runBuiltScript, startWorkerEarly } from "../worker-sandbox/start";

const WORKER_COMMAND_PATTERN = /^(act|apply|check|config|log|query|replay|revert|test)$/;

const commandName = process.argv.slice(2).find((argument) => WORKER_COMMAND_PATTERN.test(argument));
if (commandName !== undefined) startWorkerEarly(commandName);
runBuiltScript("command-line", commandName ?? "other");
