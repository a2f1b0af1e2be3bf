import type { ReactNode } from "react";
import { IconButton } from "../../components";
import { LINE_MOVES } from "./line-moves";
import { runLineMove } from "./line-steps";

export function LineControls(): ReactNode {
  return (
    <div className="timeline-buttons" role="group" aria-label="Lines">
      {LINE_MOVES.map((lineMove) => (
        <IconButton
          key={lineMove.title}
          icon={lineMove.icon}
          label={lineMove.title}
          shortcut={lineMove.shortcut}
          onClick={() => runLineMove(lineMove)}
        />
      ))}
    </div>
  );
}
