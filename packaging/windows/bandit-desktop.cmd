@"%LOCALAPPDATA%\Programs\Bandit Desktop\bandit-desktop.exe" %*
