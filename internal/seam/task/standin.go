package task

import "bide/internal/seam/task/outbound"

// CheckAddresses puts the address rules that need no name lookup in front of Config.Transport.
// allowHosts is as in Config. It must be called before the first Perform.
func (e *Executor) CheckAddresses(allowHosts []string) error {
	allowed, err := outbound.ParseAllowList(allowHosts)
	if err != nil {
		return err
	}
	e.trusted = outbound.Guard{Trusted: true}.InFrontOf(e.trusted)
	e.untrusted = outbound.Guard{Allowed: allowed}.InFrontOf(e.untrusted)
	return nil
}

// CheckAllowedHost returns an error unless the text could be an entry of Config.AllowHosts.
func CheckAllowedHost(entry string) error {
	_, err := outbound.ParseAllowList([]string{entry})
	return err
}
