export const launchOptions = {
  executablePath: process.env.KUBEFIT_BROWSER,
  args: [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
  ],
};
