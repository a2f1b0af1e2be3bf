import { CircleHelp, Compass, Keyboard, Search, Settings, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { OWNER_PRINCIPAL } from "../../kernel-sim";
import { ErrorBoundary, IconButton, Menu, MenuItem, Select, Shortcut } from "../components";
import { IS_EMBEDDED, openDialog, setPrincipal, useRingside } from "../store";
import { HEADER_ITEMS } from "../features";

export function Header(): ReactNode {
  return (
    <header className="header">
      <h1 className="logo">
        <img src={`${import.meta.env.BASE_URL}logo.svg`} alt="" width={22} height={22} />
        <span>Ringside</span>
      </h1>
      <HeaderSlot slot="start" />
      <span className="grow" />
      {!IS_EMBEDDED && <SearchButton />}
      <span className="grow wide-only" />
      <PrincipalSelect />
      <HeaderSlot slot="end" />
      {!IS_EMBEDDED && <HeaderTools />}
    </header>
  );
}

function HeaderSlot({ slot }: { slot: "start" | "end" }): ReactNode {
  return HEADER_ITEMS.filter((item) => item.slot === slot).map(({ component: Item }, index) => (
    <ErrorBoundary key={index} name="The header" quiet>
      <Item />
    </ErrorBoundary>
  ));
}

function PrincipalSelect(): ReactNode {
  const principal = useRingside((state) => state.principal);
  const principals = useRingside((state) => state.definitions.principals);
  return (
    <div className="run-as" data-restricted={principal !== OWNER_PRINCIPAL}>
      <UserRound className="wide-only" />
      <span className="wide-only" aria-hidden>
        Run as
      </span>
      <Select
        aria-label="Run as"
        value={principal}
        options={[OWNER_PRINCIPAL, ...principals.keys()]}
        onChange={setPrincipal}
      />
    </div>
  );
}

function SearchButton(): ReactNode {
  return (
    <button type="button" className="header-search wide-only" onClick={() => openDialog("palette")}>
      <Search />
      <span className="grow">Search or run a command</span>
      <Shortcut keys="$mod+KeyK" decorative />
    </button>
  );
}

function HeaderTools(): ReactNode {
  return (
    <>
      <IconButton
        icon={Settings}
        label="Settings"
        className="wide-only"
        onClick={() => openDialog("settings")}
      />
      <Menu align="end" trigger={<IconButton icon={CircleHelp} label="Help" />}>
        <MenuItem icon={Compass} onSelect={() => openDialog("tour")}>
          Take the tour
        </MenuItem>
        <MenuItem icon={Search} shortcut="$mod+KeyK" onSelect={() => openDialog("palette")}>
          All commands
        </MenuItem>
        <MenuItem icon={Keyboard} onSelect={() => openDialog("shortcuts")}>
          Keyboard shortcuts
        </MenuItem>
      </Menu>
    </>
  );
}
