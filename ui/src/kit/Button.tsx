import type { ComponentProps } from "react";
import { Icon, type IconName } from "./Icon";

type Props = ComponentProps<"button"> & {
  look?: "primary" | "outline" | "quiet" | "danger";
  icon?: IconName;
};

export function Button({ look = "outline", icon, className = "", children, ...rest }: Props) {
  return (
    <button type="button" className={`button ${className}`} data-look={look} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  className = "",
  ...rest
}: Props & { icon: IconName; label: string }) {
  return (
    <Button
      look="quiet"
      className={`button-square ${className}`}
      aria-label={label}
      title={label}
      {...rest}
    />
  );
}
