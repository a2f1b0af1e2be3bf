export { openReplacementReview } from "./replace/replacement-request";
