import type { VNode } from "preact";

const PATHS = {
  attach:
    "M19 11l-7.500 7.500a4.500 4.500 0 0 1-6.400-6.400l8-8a3 3 0 0 1 4.300 4.300l-8 8a1.400 1.400 0 0 1-2-2L14.500 7",
  back: "M14 6l-6 6 6 6",
  close: "M6 6l12 12M18 6L6 18",
  down: "M7 10l5 5 5-5",
  download: "M12 4v11m-4-4l4 4 4-4M5 19h14",
  edit: "M5 19l1-4L16 5l3 3L9 18z",
  file: "M7 3h7l4 4v14H7zM10 12h5m-5 4h5",
  memory: "M7 4h10v16l-5-4-5 4z",
  menu: "M4 7h16M4 12h16M4 17h16",
  plus: "M12 5v14M5 12h14",
  reply: "M9 6l-5 5 5 5m-5-5h10a6 6 0 0 1 6 6v1",
  send: "M12 19V5m-6 6l6-6 6 6",
  trash: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
};

type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }): VNode => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);

export const IconButton = (props: {
  icon: IconName;
  label: string;
  onClick: () => void;
  class?: string;
}): VNode => (
  <button
    type="button"
    class={`icon-button ${props.class ?? ""}`}
    aria-label={props.label}
    title={props.label}
    onClick={props.onClick}
  >
    <Icon name={props.icon} />
  </button>
);
