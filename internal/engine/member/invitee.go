package member

// Invitee says whom code invites, if it can still be redeemed.
func (s *Store) Invitee(code string) (name string, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all.find(code, invitation)
}
