import { configureGlobal } from "fast-check";

// A fixed seed makes property tests generate the same cases on every run, so failures reproduce.
configureGlobal({ seed: 20_270_104 });
