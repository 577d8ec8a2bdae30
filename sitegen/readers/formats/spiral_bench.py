from sitegen.readers.opening import Request


def recognises(request: Request) -> bool:
    return False
