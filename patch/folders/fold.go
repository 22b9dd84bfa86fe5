package folders

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold returns one text for all the spellings that a disk which ignores case and
// Unicode form takes for name.
func Fold(name string) string {
	if !utf8.ValidString(name) {
		return name // such disks do not hold it at all
	}
	if utf8.RuneCountInString(name) == len(name) {
		return strings.ToLower(name)
	}
	return norm.NFD.String(cases.Fold().String(norm.NFD.String(name)))
}

// IsRespelling reports whether two paths differ, but only in case or Unicode form.
func IsRespelling(one, other string) bool { return one != other && Fold(one) == Fold(other) }
