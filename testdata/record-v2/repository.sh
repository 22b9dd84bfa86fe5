# Makes the repository as it was before the applications in "codex-patch".
# Application N replaced the line 10N00 of f with "edit N".
git init -q -b main
awk 'BEGIN { for (n = 10001; n <= 16000; n++) print n }' >f
chmod 644 f
git add f
git commit -qm base
echo unstaged >>f
