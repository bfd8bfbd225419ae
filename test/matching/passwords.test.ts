import { expect, test } from "vitest";
import { redact } from "../../src/core/secrets/redact.ts";
import { holdsSecret } from "../../src/features/memory/secrets.ts";

const lines = (text) => text.trim().split(/\n\s*/);

/** Where any word is the password. */
const CERTAIN = lines(`
  the staging password is %
  The staging password is %.
  the wifi password is %, tell nobody
  the password for db.example.com is % and the user is app
  My password's %
  the root password is now %
  The password was changed to %
  I set the admin password to %
  password (staging): %
  **Password:** %
  the db pass is %
  pw: %
  Das Passwort lautet %
  la contraseña es %
  log in as admin / %
  Log in to the dashboard as admin/% and look at it
  login: demo@example.com / %
  creds: root:%
  The test credentials are qa@example.com / %.
  username/password: admin/%
  use "%" as the password
  mysql -uroot -p% shop
  mariadb-dump -u app -p'%' shop
  curl -su bob:% localhost
  curl --user 'bob:%' localhost
  http -a bob:% localhost
  wget --password % localhost
  sshpass -p '%' ssh box
  redis-cli -h cache -a % ping
  docker login -u me -p %
  mongosh -u app -p %
  mongostat -u app -p %
  mongo admin -u app -p %
  sqlcmd -U sa -P %
  sqlplus scott/%@orcl
  ldapsearch -D cn=admin -w %
  smbclient //box/share -U bob%%
  lftp -u bob,% box
  unzip -P % a.zip
  7z x -p% a.7z
  openssl pkcs12 -passin pass:% -in a.p12
  keytool -list -storepass %
  htpasswd -bc .htpasswd bob %
  echo % | sudo -S ls
  echo 'bob:%' | chpasswd
  sudo -S ls <<< %
  CREATE USER app IDENTIFIED BY '%';
  ALTER ROLE app WITH PASSWORD '%';
  app:%@tcp(db:3306)/shop
  machine example.com login bob password %
  <password>%</password>`);

/** Where only a word that looks like a password is one. */
const LIKELY = lines(`
  sign in with bob@example.com and %
  log in as bob with %
  user bob pass %
  use % for the sudo password
  % is the admin password
  password -> %
  password - %
  The test account is bob / % on staging
  密码是%，别告诉别人`);

const filled = (forms, passwords) =>
  forms.flatMap((form) => passwords.map((password) => [form.replace(/%(?!%)/, password), password]));

test.each([
  ...filled(CERTAIN, ["swordfish", "Winter2026!"]),
  ...filled(LIKELY, ["hunter22", "P@ssword", "123abc"]),
  ...filled(["sshpass -p % ssh box", "mysql -p'%'"], ["plum_tree", "plum.io"]),
  ...filled(["sshpass -p '%' ssh box", "mysql -p'%'"], ["%Secr3t9", "{a9Xk2}q", "-dash12", "$ecret"]),
])("%j is refused as an entry, and redacted in a record", (text, password) => {
  expect([holdsSecret(text), redact(text).includes(password.slice(0, 6))]).toEqual([true, false]);
});

test.each(["password", "SUPER_SECRET", "!!@@##"])("%s may stand in an entry, but is hidden in a record", (word) => {
  const text = `redis-cli -a '${word}' ping`;
  expect([holdsSecret(text), redact(text)]).toEqual([false, "redis-cli -a [redacted] ping"]);
});

test.each(
  lines(`
  The password is wrong.
  If the password is incorrect, show an error
  The password is stored in the vault
  the password is case-sensitive
  The admin password is in 1Password.
  The password is whatever the seed script prints
  Check that the password is long enough and the email is valid
  Send the password to support.
  Reset the password to something random
  Bitwarden is our password manager
  Use argon2id for the password hash
  The password field is type text
  Log in as admin and open the settings
  Log in as admin/editor to see it
  Sign in with Google/GitHub
  Log in with OAuth2 and PKCE
  Sign in with SSO and Auth0
  Log in at localhost:3000
  login is at https://staging2.example.com
  The login page is src/Login2.tsx
  Credentials are in config/credentials.yml.enc
  Make the tests pass before you commit
  Pin react to 18.2.0
  Use PasswordInput2 for the password field
  Use "zxcvbn" for the password strength check
  Reset the password to continue.
  Sign in with Apple and Office365
  Don't use md5sum for the password
  use openssl and sort -k 2
  The AWS account is prod and us-east-1
  Account id: acct_1234567
  Login fails with error:E1234X
  Use unzip and grep -P for that
  echo bob | grep -f - /etc/passwd
  mysql -u root -p shop
  mysql -p"$MYSQL_PWD" -P3306
  find /var/lib/mysql -print
  docker run --name mongo -p 27017:27017 mongo
  ssh-keygen -t ed25519 -N ""
  unzip -p a.zip notes.txt`),
)("%j is kept as it is", (text) => {
  expect([holdsSecret(text), redact(text)]).toEqual([false, text]);
});
