import { useState } from "react";
import { IconButton } from "./Button";
import { Icon, type IconName } from "./Icon";
import { moveFocus, Popover } from "./Popover";

export type MenuItem = { label: string; icon: IconName; danger?: boolean; run(): void };

export function MenuButton({ label, items }: { label: string; items: MenuItem[] }) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  return (
    <>
      <IconButton
        icon="more"
        label={label}
        aria-haspopup="menu"
        aria-expanded={anchor !== null}
        onClick={(event) => setAnchor(event.currentTarget)}
      />
      {anchor && (
        <Popover anchor={anchor} label={label} onClose={() => setAnchor(null)}>
          <div className="menu" role="menu" onKeyDown={moveFocus}>
            {items.map((item) => (
              <button
                key={item.label}
                type="button"
                role="menuitem"
                className="menu-item"
                data-danger={item.danger}
                onClick={() => {
                  setAnchor(null);
                  item.run();
                }}
              >
                <Icon name={item.icon} />
                {item.label}
              </button>
            ))}
          </div>
        </Popover>
      )}
    </>
  );
}
