import { loadWorkspace } from "../../../workspace";

const DEPOT_MANIFEST = `format: 1
kinds:
  Truck:
    props:
      load: number
  Crate:
    props:
      truckId: { ref: Truck, inverse: crates }
      sealed: boolean
functions:
  weigh-truck:
    input: { truckId: { ref: Truck } }
    output: number
drivers:
  depot:
    ops:
      book: { input: { weight: number }, mock: null }
`;

export const { definitions } = loadWorkspace(
  new Map([
    ["ringside.yaml", DEPOT_MANIFEST],
    ["functions/weigh-truck.ts", "export default () => 1;"],
  ]),
);
