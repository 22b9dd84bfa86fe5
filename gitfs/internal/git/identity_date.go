package git

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const zoneLayout = "-0700"

// identityDate returns a date as git writes it in a commit, such as "1700000000 +0100".
// It knows git's own form and RFC 3339, and takes now if none is given.
func identityDate(given string, now time.Time) (date string, ok bool) {
	moment, ok := parseIdentityDate(given, now)
	if !ok || !isUsualDate(moment) {
		return "", false
	}
	return strconv.FormatInt(moment.Unix(), 10) + " " + moment.Format(zoneLayout), true
}

func parseIdentityDate(given string, now time.Time) (moment time.Time, ok bool) {
	if given == "" {
		return now.Local(), knowsLocalZone()
	}
	// Go accepts a fraction of a second, which git may read as something else.
	if strings.ContainsAny(given, ".,") {
		return time.Time{}, false
	}
	secondsText, zoneText, isGitsForm := strings.Cut(strings.TrimPrefix(given, "@"), " ")
	if !isGitsForm {
		moment, err := time.Parse(time.RFC3339, given)
		return moment, err == nil
	}
	seconds, err := strconv.ParseUint(secondsText, 10, 32)
	if err != nil {
		return time.Time{}, false
	}
	zone, err := time.Parse(zoneLayout, zoneText)
	if err != nil {
		return time.Time{}, false
	}
	return time.Unix(int64(seconds), 0).In(zone.Location()), true
}

// isUsualDate leaves out what git has its own ideas about: it reads a number of
// eight digits as a day, such as 20240101, and corrects far dates and odd zones.
func isUsualDate(moment time.Time) bool {
	const (
		firstYear    = 1974
		lastYear     = 2098
		farthestZone = 14 * time.Hour
		zoneStep     = 15 * time.Minute
	)
	_, offsetSeconds := moment.Zone()
	offset := time.Duration(offsetSeconds) * time.Second
	usualYear := moment.Year() >= firstYear && moment.Year() <= lastYear
	usualZone := offset.Abs() <= farthestZone && offset%zoneStep == 0
	return usualYear && usualZone
}

// knowsLocalZone reports whether Go's local time is surely git's. It is not for a
// TZ that holds a rule, such as "UTC-3", which Go takes for UTC.
func knowsLocalZone() bool {
	if runtime.GOOS != "linux" {
		return false
	}
	zone, set := os.LookupEnv("TZ")
	if !set || zone == "UTC" {
		return true
	}
	if _, err := os.Stat("/usr/share/zoneinfo/" + zone); err != nil {
		return false
	}
	return time.Local.String() == zone && os.Getenv("TZDIR") == ""
}
