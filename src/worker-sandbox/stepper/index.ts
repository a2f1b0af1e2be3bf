export type * from "./pause";
export { pauseAct } from "./stepper";
