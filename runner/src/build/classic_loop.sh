# Plays a classic bot in the sandbox, where its files must outlive each round's process. For each round it reads a
# table's length and the table, runs the bot, ends what that left running, and prints the bot's first line.
while read -r bytes; do
  head -c "$bytes" >/tmp/.table
  "$@" </tmp/.table >/tmp/.answer
  kill -s KILL -- -1 2>/dev/null
  line=
  IFS= read -r line </tmp/.answer
  printf '%.1000s\n' "$line"
done
