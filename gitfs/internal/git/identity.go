package git

import (
	"cmp"
	"os"
	"strings"
	"time"
)

// Identity returns what git var prints for the role AUTHOR or COMMITTER, without
// running it. If git might guess or tidy any part, ok is false and git has to be asked.
func (c Config) Identity(role string, now time.Time) (identity string, ok bool) {
	name := c.identityPart(role, "name")
	email := c.identityPart(role, "email")
	date, knowsDate := identityDate(os.Getenv("GIT_"+role+"_DATE"), now)
	return name + " <" + email + "> " + date, knowsDate && isTidy(name) && isTidy(email)
}

// IdentityEnv returns the variables that give git "Name <email> time zone" in a role.
func IdentityEnv(role, identity string) []string {
	name, rest, _ := strings.Cut(identity, " <")
	email, date, _ := strings.Cut(rest, "> ")
	prefix := "GIT_" + role
	return []string{prefix + "_NAME=" + name, prefix + "_EMAIL=" + email, prefix + "_DATE=@" + date}
}

// identityPart looks where git does: for an author's name, in GIT_AUTHOR_NAME, author.name and user.name.
func (c Config) identityPart(role, part string) string {
	if value, set := os.LookupEnv("GIT_" + role + "_" + strings.ToUpper(part)); set {
		return value
	}
	return cmp.Or(c[strings.ToLower(role)+"."+part], c["user."+part])
}

// isTidy reports whether git keeps a name or an address as it is.
func isTidy(text string) bool {
	if text == "" || text == ImplicitValue {
		return false
	}
	const trimmedByGit = ` .,:;"'\`
	droppedByGit := func(r rune) bool { return r < ' ' || r == '<' || r == '>' }
	return text == strings.Trim(text, trimmedByGit) && !strings.ContainsFunc(text, droppedByGit)
}
