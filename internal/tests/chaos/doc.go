// Package chaos is a deterministic fault simulation, and has only tests. It plays
// generated workflows on the real service and store while workers crash, stall
// and race, commits fail, and wakes come early, late, twice or never.
package chaos
