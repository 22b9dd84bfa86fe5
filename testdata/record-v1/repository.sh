# Makes the repository as it was before the application in "record".
git init -q -b main
printf '1\n2\n3\n4\n5\n6\n7\n8\n9\n' >edited
printf '#!/bin/sh\n' >script
mkdir private
printf '\0\1\2' >private/binary
ln -s edited link
chmod 644 edited private/binary
chmod 750 script
chmod 700 private
git add -A
git commit -qm base
echo staged >>edited
git add edited
echo unstaged >>edited
