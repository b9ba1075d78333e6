export default function install({ system, pip }) {
  system({ "python3-pip": "python3 -m pip --version" });
  pip("python-lockers", ["uv==0.14.0", "poetry==2.5.4"]);
}
