package record

func (*Console) startDetached(*Session, func()) error { return ErrNoPty }
