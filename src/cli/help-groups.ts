/** The headings under which `--help` lists the commands. */
export const HELP_GROUPS = {
  acts: "Acts and objects:",
  workspace: "The workspace:",
  hosts: "The shell and the server:",
};
