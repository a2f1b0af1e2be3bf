export { getEnteredSecrets } from "./live/connections";
