format: 1
name: Network
description: A router has failed and eight alarms are ringing. Find the ones that it explains.

kinds:
  Router:
    from: data/routers.csv
    props:
      name: string
    derived:
      cables: { type: integer, expr: size(self.cablesOut) + size(self.cablesIn) }

  Cable:
    from: data/cables.csv
    key: [fromId, toId]
    props:
      fromId: { ref: Router, inverse: cablesOut }
      toId: { ref: Router, inverse: cablesIn }

  Alarm:
    from: data/alarms.csv
    props:
      routerId: { ref: Router, as: router, inverse: alarms }
      text: string
      raisedAt: datetime
      incidentId: { ref: Incident, optional: true, as: incident, inverse: alarms }

  Incident:
    props:
      rootCauseId: { ref: Router, as: rootCause }
      openedAt: datetime
      cutOff: { list: { ref: Router } }

functions:
  confirm-root-cause:
    description: Check that a router is down, then split the alarms into those it explains and the rest.
    input:
      suspect: { ref: Router }
      monitor:
        { ref: Router, default: core, description: The router from which the network is watched. }
    output:
      props:
        explained: { list: string }
        unexplained: { list: string }
    caps: [Cable.read, Alarm.read, Alarm.update, Incident.create, probe.ping, pager.send]

actions:
  confirm-root-cause:
    function: confirm-root-cause
    validate:
      - { require: input.suspect != input.monitor, else: The monitor cannot be the suspect }

drivers:
  probe:
    ops:
      ping:
        effect: read
        input: { router: string }
        output: { props: { answered: boolean } }
        mock: { answered: "=!(input.router in ['harbour', 'pier', 'lighthouse', 'island'])" }
  pager:
    ops:
      send:
        input: { text: string }
        output: { props: { delivered: boolean } }
        mock: { delivered: true }
