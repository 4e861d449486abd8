return "folder"
