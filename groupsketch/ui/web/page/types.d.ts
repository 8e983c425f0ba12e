/** What `ui/scripts.py` hands to a module's `mount`. */
export interface Widget<Props = object, Server = object> {
  element: HTMLElement;
  props: Props;
  server: Server;
  watch(name: string, callback: () => void): void;
  trigger(name: string): void;
  upload(file: File): Promise<{ path: string }>;
}

/** Something to take away from a report. */
export type Offer =
  | { kind: "file" | "attachment"; name: string; url: string; bytes: number }
  | { kind: "picture"; name: string; url: string }
  | { kind: "text"; name: string; text: string }
  | { kind: "link"; name: string; text: string; url: string | null };

export interface Edit {
  kind: "open" | "apply" | "place" | "refinement";
  project: string;
  label: string;
}

/** `Report.to_data` in `ui/status.py`. */
export interface Report {
  ticket?: string;
  message: string;
  details?: string[];
  failed?: boolean;
  busy?: boolean;
  fraction?: number | null;
  edit?: Edit | null;
  offers?: Offer[];
}
