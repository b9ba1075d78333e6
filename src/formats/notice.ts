/** Something that a reader of the findings should know about the files. */
export interface Notice {
  level: "info" | "warning";
  message: string;
}

export function info(message: string): Notice {
  return { level: "info", message };
}

export function warning(message: string): Notice {
  return { level: "warning", message };
}
