package mask

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// minFollowed is the fewest characters of a credential that is looked for in other
// places than under its name. A shorter one would blank out unrelated data.
const minFollowed = 8

// longestName is the length of the longest name of a credential, "refresh_token".
const longestName = 13

// place is what a name says about the value under it.
type place int

const (
	elsewhere place = iota
	// underCredential is under a name such as password.
	underCredential
	// inHeaders is an object of HTTP headers.
	inHeaders
	// These are the values of such headers.
	underAuthorization
	underCookie
	underSetCookie
	// Outside of headers, "authorization" and "cookie" are often a payment's or a bakery's. They count if the value looks like the header's.
	perhapsAuthorization
	perhapsCookie
	perhapsSetCookie
)

// keyHeaderEndings end the names of headers that hold a bare credential. "key"
// alone would take in Idempotency-Key and Bitbucket's X-Event-Key.
var keyHeaderEndings = []string{
	"token", "secret", "password", "-auth", "apikey", "api-key", "api_key", "access-key", "auth-key",
	"secret-key", "private-key", "subscription-key", "functions-key", "jwt", "jwt-assertion",
	// Whoever has seen a signature can send its body again: for five minutes, or for ever where no time is signed.
	"signature", "signature-256", "hmac-sha256",
}

// placeUnder returns the place under a key of an object that stands in the place outer.
func placeUnder(key string, outer place) place {
	if outer == inHeaders {
		switch {
		case endsWith(key, "authorization"):
			return underAuthorization
		case strings.EqualFold(key, "cookie"):
			return underCookie
		case strings.EqualFold(key, "set-cookie"):
			return underSetCookie
		case slices.ContainsFunc(keyHeaderEndings, func(ending string) bool { return endsWith(key, ending) }):
			return underCredential
		}
	}
	if endsWith(key, "headers") {
		return inHeaders
	}
	// A form nests its names as user[password].
	if nested, isNested := strings.CutSuffix(key, "]"); isNested {
		key = nested[strings.LastIndexByte(nested, '[')+1:]
	}
	return placeUnderName(view(key))
}

func placeUnderName(name []byte) place {
	if len(name) > longestName {
		return elsewhere
	}
	letters := make([]byte, 0, longestName)
	for _, c := range name {
		if c != '_' && c != '-' {
			letters = append(letters, c|('a'-'A'))
		}
	}
	switch string(letters) {
	case "accesstoken", "refreshtoken", "idtoken", "clientsecret", "password", "apikey":
		return underCredential
	case "authorization":
		return perhapsAuthorization
	case "cookie":
		return perhapsCookie
	case "setcookie":
		return perhapsSetCookie
	}
	return elsewhere
}

func endsWith(name, ending string) bool {
	return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
}

// hidesSomething says whether masking a credential would keep anything from a reader.
func hidesSomething(credential string) bool { return credential != "" && credential != Mask }

// learn notes a credential to be looked for elsewhere, and says whether it is long enough for that.
func (s *search) learn(credential string) bool {
	credential = strings.TrimSpace(credential)
	if utf8.RuneCountInString(credential) < minFollowed {
		return false
	}
	if !isToken(credential) {
		// A copy, since it may be a part of a buffer, or of a large text that would be kept alive.
		s.named = append(s.named, strings.Clone(credential))
	}
	return true
}
