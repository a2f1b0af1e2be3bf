import { refuse, sys, type Fn } from "ringside:sdk";
import { reachable } from "./lib/reachable";

const confirmRootCause: Fn<"confirm-root-cause"> = async ({ suspect, monitor }, caps) => {
  const { answered } = await sys.probe.ping(caps, { router: suspect });
  if (answered) refuse(`${suspect} answers a ping, so it is not the cause`, { field: "suspect" });

  const cables = sys.Cable.list(caps);
  const intact = cables.filter((cable) => cable.fromId !== suspect && cable.toId !== suspect);
  const stillReached = reachable(monitor, intact);
  const cutOff = [...reachable(monitor, cables)].filter((router) => !stillReached.has(router));
  const incidentId = sys.Incident.create(caps, {
    rootCauseId: suspect,
    openedAt: sys.now(),
    cutOff,
  });

  const explained: string[] = [];
  const unexplained: string[] = [];
  for (const alarm of sys.Alarm.list(caps, { where: { incidentId: null } })) {
    if (cutOff.includes(alarm.routerId)) {
      sys.Alarm.update(caps, alarm.id, { incidentId });
      explained.push(alarm.id);
    } else {
      unexplained.push(alarm.id);
    }
  }

  await sys.pager.send(caps, {
    text: `${suspect} is down and explains ${explained.length} alarms`,
  });
  return { explained, unexplained };
};

export default confirmRootCause;
