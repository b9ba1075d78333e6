export default function install({ system, conda, npm }) {
  system({
    "mariadb-server-core": "PATH=$PATH:/usr/sbin command -v mariadbd",
    "mariadb-client-core": "command -v mariadb",
  });
  conda("mongodb", ["mongodb"]);
  conda("mysql", ["mysql-server", "mysql-client"]);
  npm("mongodb-driver", ["mongodb@6.20.0"]);
}
