"""Certificates that tests make for themselves."""


def issue(folder, authority, *names, trusting=None):
    """A folder like a TLS Secret. With no names, it holds only ca.crt."""
    folder.mkdir(exist_ok=True)
    (trusting or authority).cert_pem.write_to_path(folder / "ca.crt")
    if names:
        issued = authority.issue_cert(*names)
        issued.private_key_pem.write_to_path(folder / "tls.key")
        issued.cert_chain_pems[0].write_to_path(folder / "tls.crt")
    return folder
