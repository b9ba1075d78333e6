export default function install({ system }) {
  system({
    "default-jdk-headless": "command -v javac",
    maven: "command -v mvn",
    gradle: "command -v gradle",
  });
}
