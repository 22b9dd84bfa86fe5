package git

import (
	"cmp"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Identity returns what git var prints for the role AUTHOR or COMMITTER, provided
// that git would neither guess nor tidy any part of it.
func (c Config) Identity(role string, now time.Time) (identity string, ok bool) {
	part := func(name string) string {
		value, set := os.LookupEnv("GIT_" + role + "_" + strings.ToUpper(name))
		if !set {
			value = cmp.Or(c[strings.ToLower(role)+"."+name], c["user."+name])
		}
		ok = ok && isTidy(value)
		return value
	}
	date, ok := dateOf(os.Getenv("GIT_"+role+"_DATE"), now)
	identity = part("name") + " <" + part("email") + "> " + date
	return identity, ok
}

// isTidy reports whether git keeps a name or an address as it is.
func isTidy(text string) bool {
	return text != "" && text != ImplicitValue && text == strings.Trim(text, ` .,:;"'\`) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == '<' || r == '>' })
}

const zoneLayout = "-0700"

// dateOf knows the present, git's own form of a date, and RFC 3339.
func dateOf(given string, now time.Time) (string, bool) {
	date, err := now.Local(), error(nil)
	if seconds, zone, raw := strings.Cut(strings.TrimPrefix(given, "@"), " "); raw {
		unix, _ := strconv.ParseUint(seconds, 10, 32)
		date, err = time.Parse(zoneLayout, zone)
		date = time.Unix(int64(unix), 0).In(date.Location())
	} else if given != "" {
		date, err = time.Parse(time.RFC3339, given)
	} else if !knowsLocalZone() {
		return "", false
	}
	// Git reads a short number as something else, and has its own ideas about far dates and zones.
	_, offset := date.Zone()
	usual := date.Year() > 1973 && date.Year() < 2099 && max(offset, -offset) <= 14*3600 && offset%900 == 0
	return strconv.FormatInt(date.Unix(), 10) + " " + date.Format(zoneLayout), err == nil && usual && !strings.ContainsAny(given, ".,")
}

// knowsLocalZone is false for a TZ that holds a rule, which Go takes for UTC, and where git may look elsewhere.
func knowsLocalZone() bool {
	zone, set := os.LookupEnv("TZ")
	if !set || zone == "UTC" {
		return runtime.GOOS == "linux"
	}
	_, err := os.Stat("/usr/share/zoneinfo/" + zone)
	return err == nil && runtime.GOOS == "linux" && time.Local.String() == zone && os.Getenv("TZDIR") == ""
}

// IdentityEnv returns the variables that give git "Name <email> time zone" in a role.
func IdentityEnv(role, identity string) []string {
	name, rest, _ := strings.Cut(identity, " <")
	email, date, _ := strings.Cut(rest, "> ")
	return []string{"GIT_" + role + "_NAME=" + name, "GIT_" + role + "_EMAIL=" + email, "GIT_" + role + "_DATE=@" + date}
}
