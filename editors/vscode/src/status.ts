/** kubefit's one addition to the protocol, from which an editor can show the release that a file is checked against. */

export const STATUS = "kubefit/status";

export interface Status {
  uri: string;
  /** Left out if the file is not checked. */
  kubernetes?: string;
  /** The path of its config file. */
  config?: string;
}
