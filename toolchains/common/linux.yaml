os: Linux
hosts: [Linux]
